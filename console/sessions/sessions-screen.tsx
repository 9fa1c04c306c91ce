import { lazy, type ReactNode } from "react";
import { Route, Routes } from "react-router";
import { NotFound } from "../ui/states";
import { NewSessionPage } from "./new-session-page";
import { SessionList } from "./session-list";

const SessionPage = lazy(() => import("./session-page"));

export default function SessionsScreen(): ReactNode {
  return (
    <Routes>
      <Route index element={<SessionList />} />
      <Route path="new" element={<NewSessionPage />} />
      <Route path=":id" element={<SessionPage />} />
      <Route path="*" element={<NotFound what="page" />} />
    </Routes>
  );
}
