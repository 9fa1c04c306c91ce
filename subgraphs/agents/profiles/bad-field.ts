import { snakeCase } from "typeorm/util/StringUtils";
import { invalid, ApiError } from "../../../schema";

type Reason =
  "unknown_tool" | "tool_pattern" | "unattended_not_allowed" | "added_tool_not_accepted" | "base_denies";

/** A fault in a profile. Beside the usual issue, its details have `field`, and `reason_code` where there is one. */
export function badField(path: string, message: string, reason?: Reason): ApiError {
  const refusal = invalid({ path, message });
  const details = { ...refusal.details, field: snakeCase(path), ...(reason && { reason_code: reason }) };
  return new ApiError(refusal.code, refusal.message, details);
}
