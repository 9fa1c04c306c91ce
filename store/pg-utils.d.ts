declare module "pg/lib/utils" {
  /** A parameter as the driver sends it. */
  export function prepareValue(value: unknown): Buffer | string | null;
}
