import { type ReactNode, useLayoutEffect, useRef } from "react";
import { NavLink, Route, Routes, useLocation } from "react-router";
import classes from "./page-tabs.module.css";
import { NotFound } from "./states";

interface Tab {
  /** Below `base`. The first tab's is empty. */
  path: string;
  label: string;
  element: ReactNode;
}

interface PageTabsProps {
  base: string;
  /** One that is `false` is absent. */
  tabs: (Tab | false)[];
  /** Stands above every tab's content. */
  notice?: ReactNode;
}

/** The parts of a screen, each at an address of its own. */
export function PageTabs({ base, tabs, notice }: PageTabsProps): ReactNode {
  const shown = tabs.filter((tab) => tab !== false);
  const row = useRef<HTMLElement>(null);
  const { pathname } = useLocation();
  // On a phone the row scrolls, and the open tab may be past its edge.
  useLayoutEffect(() => {
    row.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [pathname]);
  return (
    <>
      {shown.length > 1 && (
        <nav ref={row} aria-label="Sections" className={classes.tabs}>
          {shown.map(({ path, label }) => (
            <NavLink key={path} to={path ? `${base}/${path}` : base} end={!path}>
              {label}
            </NavLink>
          ))}
        </nav>
      )}
      {notice}
      <Routes>
        {shown.map(({ path, element }) => (
          <Route key={path} path={path && `${path}/*`} element={element} />
        ))}
        <Route path="*" element={<NotFound what="page" />} />
      </Routes>
    </>
  );
}
