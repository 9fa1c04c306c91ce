import { type ReactNode, useState } from "react";
import { Safe } from "../../ui/safe-text";
import { count } from "../../ui/words";
import type { Request } from "../request";
import { LineCounts } from "./diff";
import { ShowRest } from "./long-text";
import classes from "./parameters.module.css";

const FIRST_ROWS = 8;
const SHORT_HASH = 7;

interface ListingProps {
  noun: string;
  rows: ReactNode[];
  /** The server lists only so many. */
  total: number;
}

function Listing({ noun, rows, total }: ListingProps): ReactNode {
  const [isWhole, setWhole] = useState(rows.length <= FIRST_ROWS);
  return (
    <>
      <div className={classes.caption}>
        <b>{count(total, noun)}</b>
        {total > rows.length && `Only the first ${rows.length} are listed`}
      </div>
      <ul className={classes.listing}>{isWhole ? rows : rows.slice(0, FIRST_ROWS)}</ul>
      {!isWhole && <ShowRest rest={count(rows.length - FIRST_ROWS, noun)} onClick={() => setWhole(true)} />}
    </>
  );
}

export function PushView({ push }: { push: NonNullable<Request["push"]> }): ReactNode {
  const commits = push.commits.map(({ hash, subject, author }) => (
    <li key={hash}>
      <code title={hash}>{hash.slice(0, SHORT_HASH)}</code>
      <Safe>{subject}</Safe>
      <small>
        <Safe>{author}</Safe>
      </small>
    </li>
  ));
  const files = push.files.map(({ path, change, additions, deletions }) => (
    <li key={path}>
      <small>{change.toLowerCase()}</small>
      <code>
        <Safe>{path}</Safe>
      </code>
      <LineCounts added={additions ?? 0} removed={deletions ?? 0} />
    </li>
  ));
  return (
    <div className={classes.block} data-framed>
      <div className={classes.caption}>
        <code>
          <Safe>{`${push.gitCommit.slice(0, SHORT_HASH)} → ${push.repositoryName}, ${push.targetBranch}`}</Safe>
        </code>
      </div>
      <Listing noun="commit" rows={commits} total={push.commitCount} />
      <Listing noun="file" rows={files} total={push.fileCount} />
    </div>
  );
}
