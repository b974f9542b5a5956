// The only module that touches the network. No error of axios leaves it, not even as a cause,
// because those carry the request, and with it a share.

import { Axios, type AxiosResponse, isAxiosError } from 'axios';
import { throwIfAborted, unlessAborted } from '../../core/abort.js';
import { TwinexpError } from '../../core/errors.js';
import type { Statistics } from '../../core/types.js';
import { badResponse, type Endpoint } from '../endpoint.js';

/** Room for an error page or a description, on top of the results. */
const SPARE_BYTES = 65_536;
/** The most that an error quotes of a server's explanation. */
const MAX_DETAIL_LENGTH = 80;

// Not `axios.create`: that inherits the page's defaults, such as its Authorization header.
const axios = new Axios({
  adapter: 'fetch',
  responseType: 'arraybuffer',
  validateStatus: null,
  withCredentials: false,
  withXSRFToken: false,
  // Not 'error', which workerd refuses, and under which Node can lose the abort of an answer.
  fetchOptions: { redirect: 'manual', referrerPolicy: 'no-referrer' },
});

export interface HttpRequest {
  readonly url: string;
  readonly mediaType: string;
  /** Without a body, it is a GET. */
  readonly body?: Uint8Array;
  readonly answerBytes?: number;
  readonly statistics?: Statistics;
}

/** The body of a 200, or else the failure, with the wait that the server asks for, or 0. */
export type Outcome = { body: Uint8Array } | { error: TwinexpError; retryAfterMs: number };

/** Sends a request once, or twice if the first answer is a 401 and the headers can be renewed. */
export async function attempt(
  endpoint: Endpoint,
  request: HttpRequest,
  signal: AbortSignal,
): Promise<Outcome> {
  try {
    let response = await transmit(endpoint, request, signal, false);
    if (response.status === 401 && endpoint.headers.canRenew)
      response = await transmit(endpoint, request, signal, true);
    endpoint.lastAttempt = { end: 'status' };
    if (response.status === 200) return { body: new Uint8Array(response.data) };
    return { error: refusal(endpoint, response), retryAfterMs: retryAfterMs(response) };
  } catch (thrown) {
    throwIfAborted(signal);
    const error = failure(endpoint, thrown);
    if (error.code === 'UNREACHABLE' && error.server)
      endpoint.lastAttempt = { end: 'no connection' };
    return { error, retryAfterMs: 0 };
  }
}

async function transmit(
  endpoint: Endpoint,
  { url, mediaType, body, statistics, answerBytes = 0 }: HttpRequest,
  signal: AbortSignal,
  refused: boolean,
): Promise<AxiosResponse<ArrayBuffer>> {
  const headers = await endpoint.headers.forRequest(refused, signal);
  throwIfAborted(signal);
  const method = body ? 'POST' : 'GET';
  const bytesSent = body?.length ?? 0;
  if (statistics) {
    statistics.requests++;
    statistics.bytesSent += bytesSent;
  }
  const pending = axios.request<ArrayBuffer>({
    url,
    method,
    headers: { ...headers, accept: mediaType, 'content-type': body ? mediaType : false },
    data: body,
    maxContentLength: answerBytes + SPARE_BYTES,
    signal,
  });
  // No time limit may depend on the runtime's own handling of an abort.
  const answer = unlessAborted(pending, signal);
  const status = answer.then((whole) => whole.status || undefined).catch(() => undefined);
  // Called apart from the request, so that an error in the hook is not taken for the server's.
  const sent = { server: endpoint.url, method, url, bytesSent, status } as const;
  if (endpoint.onRequest) Promise.resolve(sent).then(endpoint.onRequest);
  const response = await answer;
  if (statistics) statistics.bytesReceived += response.data.byteLength;
  return response;
}

function failure(endpoint: Endpoint, error: unknown): TwinexpError {
  if (error instanceof TwinexpError) return error;
  if (!isAxiosError(error) || !error.request) {
    return new TwinexpError(
      'UNREACHABLE',
      'This runtime cannot make requests: it lacks a standard fetch.',
    );
  }
  if (error.code === 'ERR_BAD_RESPONSE') return badResponse(endpoint, 'sent too long an answer');
  const server = endpoint.url;
  const cause = 'it is down, or TLS, CORS or a page policy blocks it';
  return new TwinexpError('UNREACHABLE', `${server} cannot be reached: ${cause}.`, { server });
}

function refusal(endpoint: Endpoint, { status, data }: AxiosResponse<ArrayBuffer>): TwinexpError {
  const server = endpoint.url;
  // A browser shows a redirect as status 0. It could point at another server, so it is not followed.
  if (status === 0 || (status >= 300 && status < 400)) {
    return new TwinexpError('UNREACHABLE', `${server} redirects. List its final URL.`, { server });
  }
  const code = status >= 500 ? 'UNREACHABLE' : status >= 400 ? 'REJECTED' : 'BAD_RESPONSE';
  const state = status === 429 || status === 503 ? 'is busy' : 'did not serve the request';
  // No filter stops a server from spelling a share in words, so there must be no room for one.
  const room = Math.min(MAX_DETAIL_LENGTH, Math.floor(endpoint.shortestShareBits / 16));
  const detail = detailOf(data);
  const quoted = detail.length > room ? `${detail.slice(0, room)}…` : detail;
  const message = `${server} ${state} (HTTP ${status}). ${quoted}`.trim();
  return new TwinexpError(code, message, { server, status });
}

/** A problem's detail, if it is a sentence. One that seems to quote an operand is dropped. */
function detailOf(body: ArrayBuffer): string {
  try {
    const { detail } = JSON.parse(new TextDecoder().decode(body));
    const isSentence = /^[ -~]+$/.test(detail) && !/[\w+/]{20}/.test(detail);
    return isSentence && detail.replace(/\D/g, '').length <= 24 ? detail : '';
  } catch {
    return '';
  }
}

function retryAfterMs({ headers }: AxiosResponse): number {
  const value = String(headers['retry-after'] ?? '');
  return (/^\d+$/.test(value) ? 1000 * Number(value) : Date.parse(value) - Date.now()) || 0;
}
