import { Group, Stack, Text } from "@mantine/core";
import { CircleCheck, CircleDashed } from "lucide-react";
import type { ReactNode } from "react";
import { Safe } from "../ui/safe-text";
import { formatTime } from "../ui/time";
import { listInWords } from "../ui/words";
import { approversOf } from "./answers";
import type { Request } from "./request";

type Place = Request["places"][number];

interface TallyProps {
  needed: number;
  approvers: string[];
  /** Whom they must come from. */
  from?: string;
}

/** It stays one line, so that an answer moves nothing. */
function Tally({ needed, approvers, from }: TallyProps): ReactNode {
  const progress = `${approvers.length} of ${needed} ${from ? `from ${from}` : "approvals"}`;
  return (
    <Group gap={4} wrap="nowrap">
      {Array.from({ length: needed }, (_, place) =>
        place < approvers.length ? (
          <CircleCheck key={place} color="var(--mantine-color-green-text)" />
        ) : (
          <CircleDashed key={place} color="var(--mantine-color-dimmed)" />
        ),
      )}
      <Text truncate ml={4}>
        <Safe>{approvers.length > 0 ? `${progress}: ${approvers.join(", ")}` : progress}</Safe>
      </Text>
    </Group>
  );
}

function namedIn({ team, role }: Place): string | null {
  return team ?? (role && "owners and admins");
}

function talliesOf(request: Request): TallyProps[] {
  const { places, approvalsNeeded } = request;
  const tallies = [...new Set(places.map(namedIn))].map((name): TallyProps => {
    const own = places.filter((place) => namedIn(place) === name);
    const approvers = own.flatMap(({ filledBy }) => (filledBy ? (filledBy.displayName ?? "a key") : []));
    return { needed: own.length, approvers, from: name ?? "those who answer for the session" };
  });
  const isAllInPlaces = approvalsNeeded <= Math.max(1, places.length);
  return isAllInPlaces ? tallies : [...tallies, { needed: approvalsNeeded, approvers: approversOf(request) }];
}

function shortfallOf({ places, tooFewByRole }: Request): string {
  if (places.length > 0)
    return "Too few people can fill these places as things stand. Nobody approves their own request, and an admin can add people to a team.";
  return tooFewByRole
    ? "Too few people have a role that may answer, so sharing is not enough. More must administer its agent or the workspace."
    : "Too few of those who may answer can see this session. Share it with more of them.";
}

function notesOf({ places, escalations, session, state }: Request): string[] {
  const named = [...new Set(places.flatMap((place) => namedIn(place) ?? []))];
  const ofEscalations = escalations.map(({ team, at, reached }) =>
    reached
      ? `Escalated: ${team} can approve too.`
      : `${state === "PENDING" ? "Escalates" : "It would have escalated"} to ${team} on ${formatTime(at)}.`,
  );
  const audience = [
    ...new Set([...named, ...escalations.filter(({ reached }) => reached).map(({ team }) => team)]),
  ];
  const ofAudience = `Shown to ${listInWords(audience)}, who gain no sight of the session.`;
  return session && audience.length > 0 ? [...ofEscalations, ofAudience] : ofEscalations;
}

/** Who must approve and who has, where it takes several people or a team's rule names them. */
export function Approvals({ request }: { request: Request }): ReactNode {
  const isNamed = request.places.some(namedIn) || request.escalations.length > 0;
  if (request.approvalsNeeded < 2 && !isNamed) return null;
  return (
    <Stack gap={4} role="group" aria-label="Approvals">
      {talliesOf(request).map((tally) => (
        <Tally key={tally.from ?? ""} {...tally} />
      ))}
      {notesOf(request).map((note) => (
        <Text key={note} size="xs" c="dimmed">
          <Safe>{note}</Safe>
        </Text>
      ))}
      {request.tooFewApprovers && request.state === "PENDING" && (
        <Text c="yellow">{shortfallOf(request)}</Text>
      )}
    </Stack>
  );
}
