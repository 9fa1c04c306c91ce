import { Center, Loader } from "@mantine/core";
import { lazy, type ReactNode, Suspense } from "react";
import { Navigate, Route, Routes } from "react-router";
import { LoginScreen } from "../auth/login-screen";
import { SsoScreen } from "../auth/sso";
import { InboxProvider } from "../inbox/inbox";
import { Failure, NotFound } from "../ui/states";
import { CrashBoundary } from "./crash-boundary";
import { SCREENS } from "./screens";
import { Shell } from "./shell";
import { useLogin, ViewerContext } from "./viewer";

const SetupScreen = lazy(() => import("../auth/setup-screen"));
const InviteScreen = lazy(() => import("../auth/invite-screen"));
const ResetScreen = lazy(() => import("../auth/reset-screen"));

const starting = (
  <Center h="100dvh" role="status" aria-label="Loading">
    <Loader size="sm" />
  </Center>
);

/** The login form stands in for the page that was asked for, so that a link to a card survives logging in. */
function BehindLogin(): ReactNode {
  const { data: viewer, error, refetch } = useLogin();
  if (viewer === undefined) return error ? <Failure error={error} retry={refetch} /> : starting;
  if (viewer === null) return <LoginScreen />;
  return (
    <ViewerContext value={viewer}>
      <InboxProvider>
        <Shell>
          <Routes>
            <Route index element={<Navigate to="/inbox" replace />} />
            <Route path="/login" element={<Navigate to="/inbox" replace />} />
            {SCREENS.filter(({ needs }) => !needs || viewer.can(needs)).map(({ path, component }) => (
              <Route key={path} path={`${path}/*`} Component={component} />
            ))}
            <Route path="*" element={<NotFound what="page" />} />
          </Routes>
        </Shell>
      </InboxProvider>
    </ViewerContext>
  );
}

export function App(): ReactNode {
  return (
    <CrashBoundary>
      <Suspense fallback={starting}>
        <Routes>
          <Route path="/setup" element={<SetupScreen />} />
          <Route path="/invite" element={<InviteScreen />} />
          <Route path="/reset" element={<ResetScreen />} />
          <Route path="/sso/:workspace" element={<SsoScreen />} />
          <Route path="*" element={<BehindLogin />} />
        </Routes>
      </Suspense>
    </CrashBoundary>
  );
}
