import { type ChangeEvent, useState } from "react";
import { type ApiError, fieldError } from "../api/errors";

interface FieldProps {
  value: string;
  onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => void;
  error?: string;
}

/** A form's text fields, named as in the mutation's input, so that each shows what the server said of it. */
export function useFields<Name extends string>(
  initial: Record<Name, string>,
  error: ApiError | null,
): { values: Record<Name, string>; names: Name[]; field: (name: Name) => FieldProps } {
  const [values, setValues] = useState(initial);
  return {
    values,
    names: Object.keys(initial) as Name[],
    field: (name) => ({
      value: values[name],
      onChange: ({ currentTarget: { value } }) => setValues((earlier) => ({ ...earlier, [name]: value })),
      error: fieldError(error, name),
    }),
  };
}
