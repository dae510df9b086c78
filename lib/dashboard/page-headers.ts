/** Request headers by which proxy.ts tells a page what Next does not. */
export const PATH_HEADER = "x-hookwell-path";
export const NONCE_HEADER = "x-nonce";
