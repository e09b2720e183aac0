import {bytesOfHex, hexOfBytes, utf8} from '../../base/bytes.js';
import {joinEach} from '../budget.js';
import {type Datum, fail, isItems, isMapping} from '../datum.js';
import {entriesFrom} from '../python/container-methods.js';
import {textOf} from '../python/text.js';
import {asString} from '../python/types.js';
import {type Builtins, define} from '../signature.js';

const percentEncode = (text: string, unsafe: RegExp) =>
	text.replaceAll(unsafe, run =>
		hexOfBytes(utf8.encode(run)).toUpperCase().replaceAll(/../g, '%$&'),
	);
const queryText = (value: Datum) =>
	percentEncode(textOf(value), /[^\w.~ -]+/g).replaceAll(' ', '+');

function urlEncode(value: Datum): string {
	return isItems(value) || isMapping(value)
		? joinEach(
				entriesFrom(value, new Map()),
				([key, member]) => `${queryText(key)}=${queryText(member)}`,
				'&',
			)
		: percentEncode(textOf(value), /[^\w.~/-]+/g);
}

const urlDecode = (value: Datum) =>
	asString(value)
		.replaceAll('+', ' ')
		.replaceAll(/(?:%[\da-f]{2})+/gi, run => utf8.decode(bytesOfHex(run.replaceAll('%', ''))));

/** Python's `urlsplit`, which unlike `URL` takes any text and changes none of it. */
function urlParts(url: string): Map<Datum, Datum> {
	const [, scheme = '', netloc = '', path = '', query = '', fragment = ''] =
		/^(?:([a-z][a-z\d+.-]*):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/is.exec(url)!;
	const at = netloc.lastIndexOf('@');
	const [username = null, password = null] = at === -1 ? [] : netloc.slice(0, at).split(/:(.*)/s);
	const [, bracketed, bare, port = ''] = /^(?:\[([^\]]*)]|([^:]*)):?(.*)$/s.exec(
		netloc.slice(at + 1),
	)!;
	const hostname = (bracketed ?? bare!).toLowerCase();
	return new Map(
		Object.entries({
			fragment,
			hostname: hostname === '' ? null : hostname,
			netloc,
			password,
			path,
			port:
				port === ''
					? null
					: /^\d+$/.test(port) && Number(port) < 65_536
						? Number(port)
						: fail(`Invalid port '${port}'`),
			query,
			scheme: scheme.toLowerCase(),
			username,
		}),
	);
}

function urlSplit(value: Datum, part: Datum = ''): Datum {
	const parts = urlParts(asString(value));
	return part === ''
		? parts
		: parts.has(part)
			? parts.get(part)!
			: fail(`Unknown URL component '${textOf(part)}'`);
}

function isUri(value: Datum, schemes: Datum = null): boolean {
	return (
		typeof value === 'string' && (!isItems(schemes) || schemes.includes(urlSplit(value, 'scheme')))
	);
}

export const urlFilters: Builtins = {
	urlencode: define('', urlEncode),
	urldecode: define('', urlDecode),
	urlsplit: define('query?', urlSplit),
};

export const urlTests: Builtins = {
	uri: define('schemes?', isUri),
	url: define(
		'schemes?',
		(value: Datum, schemes?: Datum) =>
			isUri(value, schemes) &&
			(urlSplit(value, 'netloc') !== '' || urlSplit(value, 'scheme') === 'file'),
	),
	urn: define('', (value: Datum) => isUri(value, ['urn'])),
};
