/** Each series, as Prometheus's text format names it, with its value. */
export async function scrape(api) {
  const samples = String(await api.get('/metrics')).matchAll(/^([^#\n].*) (\S+)$/gm);
  return Object.fromEntries(Array.from(samples, ([, series, value]) => [series, Number(value)]));
}
