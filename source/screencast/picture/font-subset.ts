import {readPackageFile} from './package-file.js';

/**
 * HarfBuzz's subsetter comes as bare WebAssembly, with C's interface: every number is an address or
 * a length.
 */
type Subsetter = {readonly memory: {readonly buffer: ArrayBuffer}} & Record<
	| '_initialize'
	| 'malloc'
	| 'hb_blob_create'
	| 'hb_blob_get_data'
	| 'hb_blob_get_length'
	| 'hb_face_create'
	| 'hb_face_reference_blob'
	| 'hb_set_add'
	| 'hb_set_clear'
	| 'hb_subset_input_create_or_fail'
	| 'hb_subset_input_set'
	| 'hb_subset_input_set_flags'
	| 'hb_subset_input_unicode_set'
	| 'hb_subset_or_fail',
	(...values: number[]) => number
>;

/** Node's types leave WebAssembly to the DOM's. */
declare const WebAssembly: {
	Module: new (bytes: Uint8Array) => unknown;
	Instance: new (compiled: unknown) => {exports: Subsetter};
};

const subsetter = new WebAssembly.Module(readPackageFile('harfbuzzjs/dist/harfbuzz-subset.wasm'));

const writableMemory = 2;
const layoutFeatureSet = 6;
const noHinting = 0x01;
const keepMissingGlyphBox = 0x40;

/**
 * A font cut down to some characters. Each call has an instance to itself, so nothing needs
 * freeing.
 */
export function subsetOf(font: Uint8Array, characters: Iterable<string>): Uint8Array {
	const {exports: harfbuzz} = new WebAssembly.Instance(subsetter);
	harfbuzz._initialize();
	const address = harfbuzz.malloc(font.length);
	new Uint8Array(harfbuzz.memory.buffer).set(font, address);
	const face = harfbuzz.hb_face_create(
		harfbuzz.hb_blob_create(address, font.length, writableMemory, 0, 0),
		0,
	);

	const input = harfbuzz.hb_subset_input_create_or_fail();
	harfbuzz.hb_subset_input_set_flags(input, noHinting + keepMissingGlyphBox);
	// Ligatures and joined forms would not keep to the cells.
	harfbuzz.hb_set_clear(harfbuzz.hb_subset_input_set(input, layoutFeatureSet));
	for (const character of characters) {
		harfbuzz.hb_set_add(harfbuzz.hb_subset_input_unicode_set(input), character.codePointAt(0)!);
	}

	const blob = harfbuzz.hb_face_reference_blob(harfbuzz.hb_subset_or_fail(face, input));
	return new Uint8Array(
		harfbuzz.memory.buffer,
		harfbuzz.hb_blob_get_data(blob, 0),
		harfbuzz.hb_blob_get_length(blob),
	);
}
