// No operator may get two shares of a secret. A server that has not given a name yet is taken to
// have an operator of its own, until its description has been read.

type Operators = ReadonlyMap<string, string>;

/**
 * The first set of `count` servers, in the order of the list, whose operators all differ. Taking the
 * first server of each operator finds the same set as a search through all sets would.
 */
export function takeDistinct(
  count: number,
  servers: readonly string[],
  operators: Operators,
): string[] | undefined {
  const firsts = servers.filter((server) => serversLike(server, servers, operators)[0] === server);
  return firsts.length < count ? undefined : firsts.slice(0, count);
}

/** Two or more of the servers that report one operator, if there are any. */
export function sharedOperator(
  servers: readonly string[],
  operators: Operators,
): string[] | undefined {
  return servers
    .map((each) => serversLike(each, servers, operators))
    .find(({ length }) => length > 1);
}

/** The server, and the others of its operator. */
function serversLike(server: string, servers: readonly string[], operators: Operators): string[] {
  const name = operators.get(server);
  return name === undefined ? [server] : servers.filter((other) => operators.get(other) === name);
}
