/** Validates the address ranges of `istio.workerBypass`. */
const OCTET = /^(?:\d|[1-9]\d|1\d\d|2[0-4]\d|25[0-5])$/;

/** Gives 32 for an IPv4 address, 128 for an IPv6 address, and undefined for other text. */
function addressBits(address: string): number | undefined {
  const octets = address.split('.');
  if (octets.length === 4 && octets.every((octet) => OCTET.test(octet))) return 32;
  const isIpv6 = /^[\da-f:.]+$/i.test(address) && URL.canParse(`http://[${address}]`);
  return isIpv6 ? 128 : undefined;
}

/** Says why a text is not a usable CIDR range, or gives undefined if it is. The syntax is that of Istio's injector. */
export function rangeProblem(text: string): string | undefined {
  const [, address = '', prefix] = /^(.+)\/(0|[1-9]\d*)$/.exec(text) ?? [];
  const bits = addressBits(address);
  if (bits === undefined || Number(prefix) > bits) {
    return 'is not a range of pod addresses, such as 10.244.0.0/16 or fd00:10:244::/56';
  }
  if (prefix === '0') return 'is every address, so all traffic would bypass the proxy';
  return undefined;
}
