// Calls the server. A failure is an Error whose message can be shown.

export async function call(method, path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  if (sessionStorage.token) headers.Authorization = `Bearer ${sessionStorage.token}`;
  const request = { method, headers, signal, body: JSON.stringify(body) };
  const reply = await fetch(`page/${path}`, request).catch(() => {
    throw new Error("The server cannot be reached. Is it still running?");
  });
  const content = await reply.json().catch(() => null);
  if (reply.ok && content) return content;
  const cause = content?.error ?? `the server replied with status ${reply.status}`;
  const message = `${cause.replace(/^the /, "The ")}.`;
  throw Object.assign(new Error(message), { status: reply.status });
}
