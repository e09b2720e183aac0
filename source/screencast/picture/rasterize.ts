import {initWasm, Resvg} from '@resvg/resvg-wasm';
import {InputError} from '../../base/input-error.js';
import {readPackageFile} from './package-file.js';

await initWasm(readPackageFile('@resvg/resvg-wasm/index_bg.wasm'));

type Image = {readonly pixels: Uint8Array; asPng(): Uint8Array};

/** As WebAssembly, and with no font of the system's, it gives the same pixels on every machine. */
function draw(svg: string, take: (image: Image) => Uint8Array): Uint8Array {
	const drawing = new Resvg(svg, {font: {fontBuffers: []}});
	const image = drawing.render();
	try {
		return take(image);
	} finally {
		image.free();
		drawing.free();
	}
}

/** Draws an SVG, and gives what `take` makes of the image. */
export function rasterize(svg: string, take: (image: Image) => Uint8Array): Uint8Array {
	try {
		return draw(svg, take);
	} catch (error) {
		// Rust traps when it cannot allocate, and says no more than that.
		if (
			error instanceof Error &&
			error.name === 'RuntimeError' &&
			error.message === 'unreachable'
		) {
			throw new InputError('There is not enough memory to draw this picture.', {
				hint: 'Lower --scale or --size.',
			});
		}

		throw error;
	}
}
