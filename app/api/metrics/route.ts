export { answerApi as GET } from "@/app/_server/mounted-api";
