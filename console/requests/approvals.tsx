import { Group, Text } from "@mantine/core";
import { CircleCheck, CircleDashed } from "lucide-react";
import type { ReactNode } from "react";
import { Safe } from "../ui/safe-text";
import { approversOf } from "./answers";
import type { Request } from "./request";

/** Who has approved a request that needs several people. It stays one line, so that an answer moves nothing. */
export function Approvals({ request }: { request: Request }): ReactNode {
  const approvers = approversOf(request);
  return (
    <div>
      <Group gap={4} wrap="nowrap">
        {Array.from({ length: request.approvalsNeeded }, (_, place) =>
          place < approvers.length ? (
            <CircleCheck key={place} color="var(--mantine-color-green-text)" />
          ) : (
            <CircleDashed key={place} color="var(--mantine-color-dimmed)" />
          ),
        )}
        <Text truncate ml={4}>
          {approvers.length} of {request.approvalsNeeded} approvals
          {approvers.length > 0 && <Safe>{`: ${approvers.join(", ")}`}</Safe>}
        </Text>
      </Group>
      {request.tooFewApprovers && (
        <Text c="yellow" mt={4}>
          Too few of those who may answer can see this session. Share it with more of them.
        </Text>
      )}
    </div>
  );
}
