import {readFileSync} from 'node:fs';
import {createRequire} from 'node:module';

/**
 * Fonts and WebAssembly are not bundled: they are read from the packages that are installed with
 * rollscope.
 */
export const readPackageFile = (name: string): Uint8Array<ArrayBuffer> =>
	readFileSync(createRequire(import.meta.url).resolve(name));
