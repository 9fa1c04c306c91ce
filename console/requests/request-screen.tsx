import type { ReactNode } from "react";
import { Route, Routes, useParams } from "react-router";
import { useConnection } from "../api/live";
import { Page } from "../ui/page";
import { Loaded, NotFound } from "../ui/states";
import { History } from "./history";
import { useRequest } from "./request";
import { RequestCard } from "./request-card";

function RequestPage(): ReactNode {
  const { id = "" } = useParams();
  return (
    <Loaded query={useRequest(id, { poll: useConnection() !== "live" })} page>
      {(request) =>
        request ? (
          <Page narrow title="Request" back={{ to: "/inbox", label: "Inbox" }}>
            <RequestCard key={id} id={request.id} place="page" />
            <History request={request} />
          </Page>
        ) : (
          <NotFound what="request" />
        )
      }
    </Loaded>
  );
}

export default function RequestScreen(): ReactNode {
  return (
    <Routes>
      <Route path=":id" element={<RequestPage />} />
      <Route path="*" element={<NotFound what="request" />} />
    </Routes>
  );
}
