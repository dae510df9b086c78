FROM node:24-bookworm-slim AS build
WORKDIR /build
COPY . .
RUN npm run build && npm pack && mv hookwell-*.tgz hookwell.tgz

FROM node:24-bookworm-slim
RUN install -d -o node -g node /app /data
USER node
WORKDIR /app
RUN --mount=from=build,source=/build/hookwell.tgz,target=/tmp/hookwell.tgz \
    npm install --no-save --no-audit --no-fund /tmp/hookwell.tgz && npm cache clean --force
ENV PATH=/app/node_modules/.bin:$PATH HOST=0.0.0.0 HOOKWELL_DATA_DIR=/data
VOLUME /data
EXPOSE 3000
ENTRYPOINT ["hookwell"]
CMD ["serve"]
