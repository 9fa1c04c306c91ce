import { Badge, Group } from "@mantine/core";
import { UserRoundPlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql";
import { usePages } from "../api/hooks";
import { useViewer } from "../shell/viewer";
import { Ago, DataTable, DialogButton, Listed, Muted, Named, Page, Safe, SearchBox } from "../ui";
import { HookReports } from "./hook-reports";
import { InviteDialog, PendingInvites } from "./invites";
import { MemberMenu } from "./member-menu";
import { RoleBadge } from "./role-choices";

const Members = graphql(`
  query Members($q: String, $after: String) {
    members(q: $q, after: $after) {
      nodes {
        id
        displayName
        email
        role
        disabledAt
        hasIdentity
        createdAt
        hookReports {
          program
          version
          reportedAt
        }
        teams {
          name
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

export default function MembersScreen(): ReactNode {
  const { user } = useViewer();
  const [q, setQ] = useState("");
  const pages = usePages(Members, { q }, ({ members }) => members, { keepPrevious: true });
  return (
    <Page
      title="Members"
      description="Everyone who can log in to this workspace."
      actions={
        <DialogButton leftSection={<UserRoundPlus />} dialog={(close) => <InviteDialog onClose={close} />}>
          Invite
        </DialogButton>
      }
    >
      <Group>
        <SearchBox label="Search members" onSearch={setQ} />
      </Group>
      <Listed pages={pages} filtered>
        {(members) => (
          <DataTable
            label="Members"
            rows={members}
            rowKey={({ id }) => id}
            columns={{
              Member: ({ id, displayName, email, disabledAt }) => (
                <Named
                  person
                  name={displayName}
                  detail={email}
                  badge={
                    disabledAt ? (
                      <Badge color="red">Disabled</Badge>
                    ) : (
                      id === user.id && <Badge color="gray">You</Badge>
                    )
                  }
                />
              ),
              Role: ({ role }) => <RoleBadge role={role} />,
              Teams: ({ teams }) =>
                teams.length > 0 ? (
                  <Safe>{teams.map(({ name }) => name).join(", ")}</Safe>
                ) : (
                  <Muted>None</Muted>
                ),
              "Coding agents": ({ hookReports }) => <HookReports reports={hookReports} />,
              Joined: ({ createdAt }) => <Ago at={createdAt} />,
            }}
            actions={(member) => <MemberMenu member={member} />}
          />
        )}
      </Listed>
      <PendingInvites />
    </Page>
  );
}
