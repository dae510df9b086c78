/** What to call an endpoint: its description, or else its host. */
export function endpointName({ description, url }: { description: string; url: string }): string {
  return description || new URL(url).host;
}
