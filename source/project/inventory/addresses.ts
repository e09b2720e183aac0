import {LimitError, limits} from '../../base/limits.js';
import {parseError} from '../playbook/nodes.js';

export type Address = {readonly name: string; readonly port?: number};

const range = /\[(?:\d+:\d+|[a-z]:[a-z])(?::\d+)?]/gi;
const label = /^[\p{L}\p{N}_](?:[\p{L}\p{N}_-]*[\p{L}\p{N}])?$/u;

function isIpV6(text: string): boolean {
	const address = /^([\da-f:.]+)(?:%[\w.:-]+)?$/i.exec(text)?.[1];
	return address !== undefined && URL.canParse(`http://[${address}]`);
}

function isAddress(name: string): boolean {
	const plain = name.replaceAll(range, '0');
	return plain.split('.').every(part => label.test(part)) || isIpV6(plain);
}

/**
 * A host name or IP address, which may hold ranges, and the port after it. Anything else gives
 * nothing.
 */
export function parseAddress(text: string): Address | undefined {
	const [, name = text, port] =
		/^\[(.+)]:(\d+)$/.exec(text) ?? /^((?:[^:[\]]|\[[^\]]*])*):(\d+)$/.exec(text) ?? [];
	return isAddress(name) ? {name, port: port ? Number(port) : undefined} : undefined;
}

export const tooManyHosts = () =>
	new LimitError(`The inventory has more than the limit of ${limits.hosts} hosts.`);

const letters = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

function expandBounds(bounds: string): string[] {
	const parts = bounds.split(':');
	const [first, last = '', stride = '1'] = [parts[0] === '' ? '0' : parts[0]!, parts[1], parts[2]];
	const isLettered = /^[a-z]:[a-z]$/i.test(`${first}:${last}`);
	const [start, end] = [first, last].map(bound =>
		isLettered ? letters.indexOf(bound) : Number(bound),
	) as [number, number];
	const isWellFormed = isLettered ? start <= end : /^\d+:\d+$/.test(`${first}:${last}`);
	if (parts.length > 3 || !isWellFormed || !/^0*[1-9]\d*$/.test(stride)) {
		throw parseError(
			`[${bounds}] is not a range of hosts.`,
			undefined,
			'Write [1:9], [01:20], [a:f] or, with a step, [1:9:2].',
		);
	}

	const width = /^0./.test(first) ? first.length : 0;
	if (width > 0 && last.length !== width) {
		throw parseError(`The two ends of [${bounds}] must have the same number of digits.`);
	}

	const length = Math.floor((end - start) / Number(stride)) + 1;
	if (length > limits.hosts) {
		throw tooManyHosts();
	}

	const items: string[] = [];
	for (let index = 0; index < length; index++) {
		const place = start + index * Number(stride);
		items.push(isLettered ? letters[place]! : String(place).padStart(width, '0'));
	}

	return items;
}

/** `web[01:03]` as web01, web02 and web03. */
function expandRanges(pattern: string): string[] {
	const [head = '', ...rest] = pattern.split(/\[([^[\]]*)]/);
	if (pattern.split('[').length !== rest.length / 2 + 1) {
		throw parseError(`A "[" in ${pattern} is never closed.`);
	}

	let names = [head];
	for (let index = 0; index < rest.length; index += 2) {
		const items = expandBounds(rest[index]!);
		if (names.length * items.length > limits.hosts) {
			throw tooManyHosts();
		}

		names = names.flatMap(name => items.map(item => name + item + rest[index + 1]));
	}

	return names;
}

/** The hosts that one entry of an inventory stands for. */
export function expandHosts(entry: string): {names: readonly string[]; port?: number} {
	const {name, port} = (entry.includes(':') ? parseAddress(entry) : undefined) ?? {name: entry};
	return {names: name.includes('[') ? expandRanges(name) : [name], port};
}
