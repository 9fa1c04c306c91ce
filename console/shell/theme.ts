import { createTheme, type CSSVariablesResolver, type MantineColorsTuple } from "@mantine/core";

function shades(list: string): MantineColorsTuple {
  return list.split(" ").map((hex) => `#${hex}`) as unknown as MantineColorsTuple;
}

export const theme = createTheme({
  fontFamily: '"Inter Variable", system-ui, sans-serif',
  fontFamilyMonospace: 'ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace',
  black: "#18181b",
  primaryColor: "brand",
  primaryShade: 6,
  defaultRadius: "md",
  radius: { lg: "0.75rem" },
  cursorType: "pointer",
  respectReducedMotion: true,
  // Shade 6 of each has a contrast of 4.5 or more with white. Use these colours and no others.
  colors: {
    brand: shades("f4f5ff e6e8ff c9ceff b4bafd 9fa5fb 6d6af0 4f46e5 4338ca 3730a3 312e81"),
    gray: shades("fafafa f4f4f5 e9e9ec e0e0e4 cfcfd5 a1a1aa 63636c 52525b 3f3f46 27272a"),
    dark: shades("ececef c9c9d0 a3a3ad 767680 3a3a42 2c2c33 222228 18181c 111114 0b0b0d"),
    green: shades("f0fdf4 dcfce7 bbf7d0 86efac 4ade80 22a555 15803d 166534 14532d 14532d"),
    yellow: shades("fffbeb fef3c7 fde68a fcd34d fbbf24 d97706 b45309 92400e 78350f 78350f"),
    red: shades("fef2f2 fee2e2 fecaca fca5a5 f98585 ef4444 cf2222 b91c1c 991b1b 8a1c1c"),
    blue: shades("eff6ff dbeafe bfdbfe 93c5fd 60a5fa 3b82f6 2563eb 1d4ed8 1e40af 1e3a8a"),
  },
  headings: {
    fontWeight: "620",
    sizes: {
      h1: { fontSize: "1.375rem", lineHeight: "1.3" },
      h2: { fontSize: "1rem", lineHeight: "1.4" },
      h3: { fontSize: "0.875rem", lineHeight: "1.4" },
    },
  },
  components: {
    Anchor: { defaultProps: { inherit: true } },
    Badge: { defaultProps: { variant: "light", radius: "sm", tt: "none", fw: 560, lts: 0, fz: "xs", px: 7 } },
    Card: { defaultProps: { withBorder: true, radius: "lg", padding: "lg", bg: "var(--surface)" } },
    CloseButton: { defaultProps: { "aria-label": "Close" } },
    Code: { defaultProps: { bg: "var(--sunken)" } },
    InputWrapper: { defaultProps: { inputWrapperOrder: ["label", "input", "description", "error"] } },
    Menu: { defaultProps: { shadow: "md", position: "bottom-end", withInitialFocusPlaceholder: false } },
    Modal: {
      defaultProps: { radius: "lg", padding: "lg", overlayProps: { backgroundOpacity: 0.45, blur: 2 } },
    },
    Paper: { defaultProps: { radius: "lg" } },
    Select: { defaultProps: { allowDeselect: false, checkIconPosition: "right" } },
    Table: { defaultProps: { verticalSpacing: "sm", horizontalSpacing: "md" } },
    Text: { defaultProps: { size: "sm" } },
    Tooltip: { defaultProps: { events: { hover: true, focus: true, touch: true } } },
  },
});

/** Mantine's own tints for the dark scheme are so deep that yellow and red look alike. */
const darkTints = Object.fromEntries(
  ["brand", "green", "yellow", "red", "blue"].flatMap((name) => {
    const color = `--mantine-color-${name}`;
    const tint = (share: number): string => `color-mix(in srgb, var(${color}-4) ${share}%, var(--surface))`;
    return [
      [`${color}-light`, tint(15)],
      [`${color}-light-hover`, tint(22)],
      [`${color}-light-color`, `var(${color}-3)`],
    ];
  }),
);

export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--canvas": "var(--mantine-color-gray-0)",
    "--surface": "var(--mantine-color-white)",
    "--sunken": "var(--mantine-color-gray-1)",
    "--line": "var(--mantine-color-gray-2)",
    "--mantine-color-placeholder": "#74747d",
  },
  dark: {
    ...darkTints,
    "--mantine-color-gray-light": "var(--mantine-color-dark-5)",
    "--canvas": "var(--mantine-color-dark-8)",
    "--surface": "var(--mantine-color-dark-7)",
    "--sunken": "var(--mantine-color-dark-6)",
    "--line": "var(--mantine-color-dark-5)",
    "--mantine-color-placeholder": "#8f8f99",
    "--mantine-color-error": "var(--mantine-color-red-4)",
  },
});
