import path from 'node:path';
import {usageError} from '../setup/fault-flags.js';
import {didYouMean} from '../base/suggest.js';
import type {Encoder, Film, WriteChunk} from './film.js';

export type Format = {
	readonly moves: boolean;
	readonly canBeStill: boolean;
	readonly isText: boolean;
	/** What a file of it is, if it is neither a screencast nor a still. */
	readonly noun?: string;
	/** What becomes of a character that the font lacks, in a format that uses the font. */
	readonly withoutGlyph?: string;
	/** Imports the encoder, so that none pays for another's libraries. */
	load(): Promise<{default: (film: Film, write: WriteChunk) => Encoder}>;
};

const emptyBox = 'shows an empty box';

const formats = new Map<string, Format>([
	[
		'.cast',
		{
			moves: true,
			canBeStill: false,
			isText: true,
			load: async () => import('./formats/cast.js'),
		},
	],
	[
		'.svg',
		{
			moves: true,
			canBeStill: true,
			isText: true,
			withoutGlyph: "relies on the viewer's own fonts",
			load: async () => import('./formats/svg.js'),
		},
	],
	[
		'.gif',
		{
			moves: true,
			canBeStill: false,
			isText: false,
			withoutGlyph: emptyBox,
			load: async () => import('./formats/gif.js'),
		},
	],
	[
		'.png',
		{
			moves: false,
			canBeStill: true,
			isText: false,
			withoutGlyph: emptyBox,
			load: async () => import('./formats/png.js'),
		},
	],
]);

export function formatOf(name: string): Format {
	const extension = path.extname(name).toLowerCase();
	const format = formats.get(extension);
	if (!format) {
		throw usageError(
			`"${name}" does not end in .cast, .svg, .gif, .png or .html.`,
			(extension ? didYouMean(extension, formats.keys()) : undefined) ??
				'The ending chooses the format.',
		);
	}

	return format;
}
