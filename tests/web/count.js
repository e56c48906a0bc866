// A reporter for `node --test` that ends with one count, as `make test` does.
export default async function* count(events) {
  let [passed, failed] = [0, 0];
  for await (const { type, data } of events) {
    if (type === "test:pass") {
      passed++;
      yield `ok    ${data.name}\n`;
    } else if (type === "test:fail") {
      failed++;
      const error = data.details.error;
      yield `FAIL  ${data.name}\n${error.cause?.stack ?? error.stack}\n`;
    } else if (type === "test:stdout" || type === "test:stderr") {
      yield data.message;
    }
  }
  yield `${passed} passed, ${failed} failed\n`;
}
