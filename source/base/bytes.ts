/** A way to write text as bytes, and to read it back. */
export type TextCodec = {
	readonly encode: (text: string) => Uint8Array;
	readonly decode: (bytes: Uint8Array) => string;
};

/** A byte order mark is kept as a character, as Python keeps it. */
const decodeAs = (encoding: string) => (bytes: Uint8Array) =>
	new TextDecoder(encoding, {ignoreBOM: true}).decode(bytes);

function codeUnitsOf(text: string): Uint16Array {
	const units = new Uint16Array(text.length);
	for (let index = 0; index < text.length; index++) {
		// eslint-disable-next-line unicorn/prefer-code-point -- UTF-16 is made of code units.
		units[index] = text.charCodeAt(index);
	}

	return units;
}

export const utf8: TextCodec = {
	encode: text => new TextEncoder().encode(text),
	decode: decodeAs('utf8'),
};

export const utf16le: TextCodec = {
	encode: text => new Uint8Array(codeUnitsOf(text).buffer),
	decode: decodeAs('utf-16le'),
};

/** `TextDecoder` takes "latin1" to mean Windows-1252, so each byte is widened to UTF-16 instead. */
export const latin1: TextCodec = {
	encode: text => new Uint8Array(codeUnitsOf(text)),
	decode: bytes => utf16le.decode(new Uint8Array(new Uint16Array(bytes).buffer)),
};

export const hexOfBytes = (bytes: Uint8Array): string =>
	Array.from(bytes, byte => byte.toString(16).padStart(2, '0')).join('');

/** Reads pairs of digits, up to the first thing that is not one. */
export const bytesOfHex = (hex: string): Uint8Array =>
	Uint8Array.from(hex.match(/[\da-f]{2}/giy) ?? [], pair => Number.parseInt(pair, 16));

export const base64OfBytes = (bytes: Uint8Array): string => btoa(latin1.decode(bytes));

/** Takes the URL-safe alphabet too, passes over other characters, and stops at the padding. */
export function bytesOfBase64(encoded: string): Uint8Array {
	const digits = encoded
		.split('=', 1)[0]!
		.replaceAll('-', '+')
		.replaceAll('_', '/')
		.replaceAll(/[^a-z\d+/]/gi, '');
	const hasLoneDigit = digits.length % 4 === 1;
	return latin1.encode(atob(hasLoneDigit ? digits.slice(0, -1) : digits));
}
