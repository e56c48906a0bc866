// Where the tests find jmhwhy, and the reports that prepare.py had it write.
import { fileURLToPath } from "node:url";

export const BINARY = fileURLToPath(new URL("../../build/jmhwhy", import.meta.url));

export function prepared(path) {
  return fileURLToPath(new URL(`../../build/web/${path}`, import.meta.url));
}
