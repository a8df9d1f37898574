const OCTET = /^(?:\d|[1-9]\d|1\d\d|2[0-4]\d|25[0-5])$/;

/** The width of an IP address, or undefined for other text. */
function bitsOf(address: string): number | undefined {
  const octets = address.split('.');
  if (octets.length === 4 && octets.every((octet) => OCTET.test(octet))) return 32;
  return /^[\da-f:.]+$/i.test(address) && URL.canParse(`http://[${address}]`) ? 128 : undefined;
}

/** Why a text is not a range of pod addresses, as Istio's injector parses one. */
export function rangeProblem(text: string): string | undefined {
  const [, address = '', prefix] = /^(.+)\/(0|[1-9]\d*)$/.exec(text) ?? [];
  const bits = bitsOf(address);
  if (bits === undefined || Number(prefix) > bits)
    return 'is not an address range such as 10.244.0.0/16 or fd00:10:244::/56';
  return prefix === '0'
    ? 'is every address, which would take all traffic past the proxy'
    : undefined;
}
