import {initWasm, Resvg} from '@resvg/resvg-wasm';
import {readPackageFile} from './package-file.js';

await initWasm(readPackageFile('@resvg/resvg-wasm/index_bg.wasm'));

type Image = {readonly pixels: Uint8Array; asPng(): Uint8Array};

/**
 * Draws an SVG. As WebAssembly, and with no font of the system's, it gives the same pixels on every
 * machine.
 */
export function rasterize(svg: string, take: (image: Image) => Uint8Array): Uint8Array {
	const drawing = new Resvg(svg, {font: {fontBuffers: []}});
	const image = drawing.render();
	try {
		return take(image);
	} finally {
		image.free();
		drawing.free();
	}
}
