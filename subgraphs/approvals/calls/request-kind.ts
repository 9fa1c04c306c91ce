import { enumType, type ValueOf } from "../../../schema";

export const RequestKind = enumType("RequestKind", "What a request asks for.", {
  permission: "Permission to run a call.",
  push: "Permission to push a commit, with the platform's own tool.",
  question: "Answers to a hosted agent's questions.",
});
export type RequestKind = ValueOf<typeof RequestKind>;
