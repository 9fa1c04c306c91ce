import { ActionIcon, Card, Menu, Table, VisuallyHidden } from "@mantine/core";
import { Ellipsis } from "lucide-react";
import { type ReactNode, useState } from "react";
import { visible } from "../../policy/visible";
import classes from "./data-table.module.css";
import type { Dialog } from "./dialog-button";

interface DataTableProps<Row> {
  label: string;
  rows: readonly Row[];
  rowKey: (row: Row) => string;
  /** The cells by their heading. The first names the row, and a column that is `false` is left out. */
  columns: Record<string, ((row: Row) => ReactNode) | false>;
  actions?: ((row: Row) => ReactNode) | false;
}

/** A table whose rows stack on a phone, so that no column is lost. */
export function DataTable<Row>({ label, rows, rowKey, columns, actions }: DataTableProps<Row>): ReactNode {
  const shown = Object.entries(columns).flatMap(([heading, cell]) => (cell ? { heading, cell } : []));
  return (
    <Card padding={0}>
      <Table aria-label={label} className={classes.table}>
        <Table.Thead>
          <Table.Tr>
            {shown.map(({ heading }) => (
              <Table.Th key={heading}>{heading}</Table.Th>
            ))}
            {actions && (
              <Table.Th>
                <VisuallyHidden>Actions</VisuallyHidden>
              </Table.Th>
            )}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row) => (
            <Table.Tr key={rowKey(row)}>
              {shown.map(({ heading, cell }, index) => (
                <Table.Td key={heading} data-heading={index > 0 ? heading : undefined}>
                  {cell(row)}
                </Table.Td>
              ))}
              {actions && <Table.Td className={classes.actions}>{actions(row)}</Table.Td>}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Card>
  );
}

type RowAction = { label: string; danger?: boolean } & ({ dialog: Dialog } | { onClick: () => void });

/** What can be done to the thing called `name`. An action that is `false` is not offered. */
export function RowMenu({ name, actions }: { name: string; actions: (RowAction | false)[] }): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const offered = actions.filter((action) => action !== false);
  const opened = offered.find(({ label }) => label === chosen);
  if (chosen && !opened) setChosen(undefined);
  if (offered.length === 0) return null;
  return (
    <>
      <Menu>
        <Menu.Target>
          <ActionIcon variant="subtle" color="gray" aria-label={`Actions for ${visible(name)}`}>
            <Ellipsis />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {offered.map((action) => (
            <Menu.Item
              key={action.label}
              c={action.danger ? "var(--mantine-color-error)" : undefined}
              onClick={() => ("dialog" in action ? setChosen(action.label) : action.onClick())}
            >
              {action.label}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      {opened && "dialog" in opened && opened.dialog(() => setChosen(undefined))}
    </>
  );
}
