import { randomUUID } from "node:crypto";
import { z } from "zod";
import { parseExact, stringifyExact } from "../../client/exact-json";
import { readText, writeText } from "./file-access";
import { filePath } from "./files";
import { defineTool, failure, success } from "./tool";

const notebookSchema = z.object({ cells: z.array(z.object({ id: z.string().optional() })) });

interface Cell {
  id?: string;
  cell_type?: string;
  [field: string]: unknown;
}

interface Notebook {
  cells: Cell[];
  nbformat_minor?: number;
}

export const notebookEdit = defineTool({
  name: "NotebookEdit",
  description: "Replaces, inserts or deletes one cell of a Jupyter notebook.",
  input: z.object({
    notebook_path: filePath,
    cell_id: z
      .string()
      .optional()
      .describe("A cell's id, or cell-N by position from 0. An insert goes after it, or first."),
    new_source: z.string().default(""),
    cell_type: z.enum(["code", "markdown"]).optional(),
    edit_mode: z.enum(["replace", "insert", "delete"]).default("replace"),
  }),
  usesWorkspace: true,
  async run({ notebook_path, cell_id, new_source, cell_type, edit_mode }, context) {
    const notebook = parseNotebook(notebook_path, await readText(notebook_path, context));
    const { cells } = notebook;
    const position = cell_id === undefined ? -1 : positionOf(cells, cell_id);
    if (position < 0 && (cell_id !== undefined || edit_mode !== "insert")) {
      return failure(`cell_id must name a cell of ${notebook_path}.`);
    }
    if (edit_mode === "delete") cells.splice(position, 1);
    else if (edit_mode === "insert")
      cells.splice(position + 1, 0, withSource(newCell(notebook), new_source, cell_type));
    else cells[position] = withSource(cells[position]!, new_source, cell_type);
    await writeText(notebook_path, `${stringifyExact(notebook, 1)}\n`, context);
    return success(`Changed ${notebook_path}.`);
  },
});

function parseNotebook(path: string, text: string): Notebook {
  try {
    const notebook: unknown = parseExact(text.trim());
    notebookSchema.parse(notebook);
    return notebook as Notebook;
  } catch {
    throw new Error(`${path} is not a Jupyter notebook.`);
  }
}

function positionOf(cells: Cell[], cellId: string): number {
  const named = cells.findIndex(({ id }) => id === cellId);
  return named >= 0 ? named : cells.findIndex((_cell, position) => cellId === `cell-${position}`);
}

function newCell({ nbformat_minor = 0 }: Notebook): Cell {
  // Before format 4.5 a cell must not have an id.
  return { cell_type: "code", id: nbformat_minor >= 5 ? randomUUID().slice(0, 8) : undefined, metadata: {} };
}

function withSource(cell: Cell, source: string, type = cell.cell_type): Cell {
  const isCode = type === "code";
  // Outputs belong to the old source, and only a code cell may have the two fields.
  const outputs = { outputs: isCode ? [] : undefined, execution_count: isCode ? null : undefined };
  return { ...cell, cell_type: type, source: source.split(/(?<=\n)/), ...outputs };
}
