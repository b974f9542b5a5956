// Bun and Deno send requests through the proxy that the environment names, and Node does so if it
// is told to. None of them exempts loopback, so one proxy would read all shares of plain HTTP.

interface Runtime {
  readonly Bun?: unknown;
  readonly Deno?: {
    readonly env: { get(name: string): string | undefined };
    readonly permissions: { querySync(query: object): { state: string } };
  };
  readonly process?: { env?: Record<string, string | undefined>; execArgv?: string[] };
}

const PROXY_VARIABLES = ['HTTP_PROXY', 'http_proxy', 'ALL_PROXY', 'all_proxy'];

/** The variable that sends plain HTTP to this URL through a proxy, if there is one. */
export function proxyVariableFor(url: URL): string | undefined {
  const { Bun, Deno, process } = globalThis as Runtime;
  const flags = `${process?.execArgv} ${read('NODE_OPTIONS')}`;
  const followsVariables =
    Bun || Deno || read('NODE_USE_ENV_PROXY') === '1' || flags.includes('--use-env-proxy');
  return followsVariables && !isExempt(url) ? PROXY_VARIABLES.find(read) : undefined;
}

/** The runtimes differ in which variable wins, so each one that is set must exempt the server. */
function isExempt({ host, hostname }: URL): boolean {
  const { Deno } = globalThis as Runtime;
  const spellings = Deno ? [hostname.replace(/[[\]]/g, '')] : [hostname, host];
  const exempts = (list: string) =>
    (list === '*' && !Deno) || list.split(',').some((entry) => spellings.includes(entry.trim()));
  const lists = [read('NO_PROXY'), read('no_proxy')].filter((list) => list !== undefined);
  return lists.length > 0 && lists.every(exempts);
}

/** Without permission, Deno would prompt or throw. */
function read(variable: string): string | undefined {
  const { Deno, process } = globalThis as Runtime;
  if (!Deno) return process?.env?.[variable];
  const { state } = Deno.permissions.querySync({ name: 'env', variable });
  return state === 'granted' ? Deno.env.get(variable) : undefined;
}
