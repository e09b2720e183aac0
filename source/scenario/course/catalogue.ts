import {InputError} from '../../base/input-error.js';
import type {SourceFile} from '../../base/position.js';
import {Document, nameOf} from '../document.js';
import type {Heading} from '../scenario.js';

export const entryKinds = ['lesson', 'challenge', 'run'] as const;

export type CatalogueEntry = Heading & {
	readonly file: SourceFile;
	readonly chapter: string;
	readonly kind: (typeof entryKinds)[number];
};

function entryOf(file: SourceFile): CatalogueEntry {
	const name = nameOf(file.path);
	const plain: CatalogueEntry = {
		name,
		title: name,
		chapter: 'Scenarios',
		file,
		kind: 'run',
	};
	try {
		const {root} = new Document(file);
		const texts = ['title', 'summary', 'chapter']
			.map(key => [key, root.get(key)?.value] as const)
			.filter(([, value]) => typeof value === 'string');
		const order = root.get('order')?.value;
		const kind = root.get('challenge') ? 'challenge' : root.get('beats') ? 'lesson' : 'run';
		return {
			...plain,
			...Object.fromEntries(texts),
			kind,
			order: typeof order === 'number' ? order : undefined,
		};
	} catch (error) {
		if (!(error instanceof InputError)) {
			throw error;
		}

		return {...plain, summary: `It does not load: ${error.message}`};
	}
}

/**
 * Headings by chapter, and by `order` and then name within each. A broken file is listed too, and
 * complains when it is opened.
 */
export function catalogueOf(files: readonly SourceFile[]): CatalogueEntry[] {
	const entries = files
		.map(file => entryOf(file))
		.toSorted((a, b) => (a.order ?? Number.MAX_VALUE) - (b.order ?? Number.MAX_VALUE));
	const chapters = [...new Set(entries.map(({chapter}) => chapter))];
	return chapters.flatMap(chapter => entries.filter(entry => entry.chapter === chapter));
}
