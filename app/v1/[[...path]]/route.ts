import { answerApi } from "@/app/_server/mounted-api";

export { answerApi as DELETE, answerApi as GET, answerApi as PATCH, answerApi as POST, answerApi as PUT };
