// What the page's build puts in the place of base/platform.ts.
import {blake2b, blake2s} from '@noble/hashes/blake2.js';
import {md5, sha1} from '@noble/hashes/legacy.js';
import {sha224, sha256, sha384, sha512} from '@noble/hashes/sha2.js';
import {sha3_224, sha3_256, sha3_384, sha3_512} from '@noble/hashes/sha3.js';
import {bytesToHex, utf8ToBytes} from '@noble/hashes/utils.js';
import type * as Platform from '../../base/platform.js';

export {posix as path} from 'pathe';
export {dequal as isDeepStrictEqual} from 'dequal';

const hashes: Readonly<Record<string, (data: Uint8Array) => Uint8Array>> = {
	md5,
	sha1,
	sha224,
	sha256,
	sha384,
	sha512,
	'sha3-224': sha3_224,
	'sha3-256': sha3_256,
	'sha3-384': sha3_384,
	'sha3-512': sha3_512,
	blake2b512: blake2b,
	blake2s256: blake2s,
};

export const hexDigest: typeof Platform.hexDigest = (algorithm, data) =>
	bytesToHex(hashes[algorithm]!(typeof data === 'string' ? utf8ToBytes(data) : data));

/** A browser does not tell. */
export const heapShareInUse: typeof Platform.heapShareInUse = () => 0;

/** Nothing can stop a regular expression from inside. The window ends a worker that hangs. */
export const withTimeLimit: typeof Platform.withTimeLimit = (_, work) => ({result: work()});
