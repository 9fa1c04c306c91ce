import type { ReactNode } from "react";
import { NavLink, Route, Routes } from "react-router";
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
  return (
    <>
      {shown.length > 1 && (
        <nav aria-label="Sections" className={classes.tabs}>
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
