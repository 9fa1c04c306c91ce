import { namesPrivateAddress } from "../../subgraphs/approvals/notices/address";
import { backoffSeconds, pauseSeconds } from "../../subgraphs/approvals/notices/delivery/retry";

test.each([
  ...["127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0"],
  ...["2130706433", "0x7f.1", "0177.0.0.1", "127.1", "public.example@127.0.0.1"],
  ...["[::1]", "[::]", "[fe80::1]", "[fd00::1]", "[::ffff:10.0.0.1]", "[64:ff9b::a00:1]"],
])("%s counts as a private address", (host) => {
  expect(namesPrivateAddress(`http://${host}/hook`)).toBe(true);
});

test.each(["172.32.0.1", "[2600::1]", "hooks.example", "10.0.0.1.example"])("%s does not", (host) => {
  expect(namesPrivateAddress(`https://${host}/hook`)).toBe(false);
});

test("the wait doubles from a second up to ten minutes, less up to a quarter", () => {
  expect([1, 2, 3, 10, 11, 5000].map((failed) => backoffSeconds(failed, 0))).toEqual([
    1, 2, 4, 512, 600, 600,
  ]);
  expect(backoffSeconds(3, 1)).toBe(3);
});

test.each([
  ["30", 30],
  ["Thu, 01 Jan 2026 00:01:30 GMT", 90],
  ["Wed, 31 Dec 2025 00:00:00 GMT", 0],
  ["999999999", 3600],
  ["-5", 0],
  ["soon", 0],
  [undefined, 0],
])("Retry-After: %s is a pause of %i seconds", (header, seconds) => {
  expect(pauseSeconds(header, Date.UTC(2026, 0, 1))).toBe(seconds);
});
