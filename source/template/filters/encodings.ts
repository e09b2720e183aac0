import {bytesOfBase64, bytesOfHex, latin1, base64OfBytes, utf8, utf16le} from '../../base/bytes.js';
import {hexDigest} from '../../base/platform.js';
import {spend} from '../budget.js';
import {type Datum, fail} from '../datum.js';
import {textOf} from '../python/text.js';
import {type Builtins, aliases, unknowable} from '../signature.js';
import {onText} from './text.js';

const hashNames = new Map(
	'md5 sha1 sha224 sha256 sha384 sha512 sha3_224 sha3_256 sha3_384 sha3_512'
		.split(' ')
		.map(name => [name, name.replace('_', '-')]),
)
	.set('blake2b', 'blake2b512')
	.set('blake2s', 'blake2s256');

export function digest(algorithm: string, data: string | Uint8Array): string {
	spend(20 + data.length / 16);
	const name = hashNames.get(algorithm.toLowerCase());
	return hexDigest(name ?? fail(`Unsupported hash type '${algorithm}'`), data);
}

const encodings = new Map([
	['utf8', utf8],
	['utf16le', utf16le],
	['ascii', latin1],
	['latin1', latin1],
	['iso88591', latin1],
]);
const encodingOf = (name: Datum = 'utf8') =>
	encodings.get(textOf(name).toLowerCase().replaceAll(/[-_]/g, '')) ??
	fail(`Unknown encoding '${textOf(name)}'`);

function encodeBase64(text: string, encoding?: Datum, isUrlSafe?: Datum): string {
	const encoded = base64OfBytes(encodingOf(encoding).encode(text));
	return isUrlSafe === true ? encoded.replaceAll('+', '-').replaceAll('/', '_') : encoded;
}

function decodeBase64(text: string, encoding?: Datum, isUrlSafe?: Datum): string {
	const encoded = text.replaceAll(isUrlSafe === true ? /[^\w+/=-]/g : /[^a-z\d+/=]/gi, '');
	const isPadded = encoded.length % 4 === 0 || encoded.endsWith('==');
	return isPadded
		? encodingOf(encoding).decode(bytesOfBase64(encoded))
		: fail('Incorrect padding in base64');
}

/** A version 5 UUID, by default in Ansible's own namespace. */
function toUuid(text: string, namespace: Datum = '361E6D51-FAEC-444A-9079-341386DA8E2E'): string {
	const prefix = bytesOfHex(textOf(namespace).replaceAll('-', ''));
	if (prefix.length !== 16) {
		fail('The namespace is not a UUID');
	}

	const hex = digest('sha1', Uint8Array.from([...prefix, ...utf8.encode(text)]));
	const variant = '89ab'[Number.parseInt(hex[16]!, 16) % 4];
	return [
		hex.slice(0, 8),
		hex.slice(8, 12),
		`5${hex.slice(13, 16)}`,
		variant + hex.slice(17, 20),
		hex.slice(20, 32),
	].join('-');
}

export const encodingFilters: Builtins = {
	b64encode: onText('encoding? urlsafe?', encodeBase64),
	b64decode: onText('encoding? urlsafe?', decodeBase64),
	hash: onText('hashtype?', (text, algorithm = 'sha1') => digest(textOf(algorithm), text)),
	md5: onText('', text => digest('md5', text)),
	...aliases(
		'sha1 checksum',
		onText('', text => digest('sha1', text)),
	),
	to_uuid: onText('namespace?', toUuid),
	...unknowable('password_hash vault unvault'),
};
