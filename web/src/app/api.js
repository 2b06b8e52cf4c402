/** Asks the server. `body` is JSON, or a Blob to send as it is. A refusal throws the server's own message. */
export async function api(path, { method, body, signal } = {}) {
  const raw = body instanceof Blob;
  const response = await fetch(path, {
    method: method ?? (body === undefined ? "GET" : "POST"),
    headers: body === undefined || raw ? {} : { "Content-Type": "application/json" },
    body: raw ? body : JSON.stringify(body),
    signal,
  }).catch((error) => {
    if (signal?.aborted) throw error;
    throw new Error("pellucid cannot be reached. Is it still running?");
  });
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  throw Object.assign(new Error(answer.error ?? response.statusText), { status: response.status });
}
