import {InputError} from '../../base/input-error.js';
import type {SourceFile} from '../../base/position.js';
import {Document, nameOf} from '../document.js';
import type {Heading} from '../scenario.js';

export const entryKinds = ['lesson', 'challenge', 'run'] as const;

export type CatalogueEntry = Heading & {
	readonly file: SourceFile;
	readonly chapter: string;
	readonly kind: (typeof entryKinds)[number];
	readonly questions: number;
};

function entryOf(file: SourceFile): CatalogueEntry {
	const name = nameOf(file.path);
	const plain: CatalogueEntry = {
		name,
		title: name,
		chapter: 'Scenarios',
		file,
		kind: 'run',
		questions: 0,
	};
	try {
		const {root} = new Document(file);
		const texts = ['title', 'summary', 'chapter']
			.map(key => [key, root.get(key)?.value] as const)
			.filter(([, value]) => typeof value === 'string');
		const numberAt = (key: string) => {
			const value = root.get(key)?.value;
			return typeof value === 'number' ? value : undefined;
		};

		const beats = root.get('beats')?.items ?? [];
		const questions = beats.filter(beat => beat.get('ask')).length;
		// Reading a beat aloud takes about half a minute, and a question a minute more.
		const estimate = beats.length > 0 ? Math.ceil(beats.length / 2 + questions) : undefined;
		const kind = root.get('challenge') ? 'challenge' : root.get('beats') ? 'lesson' : 'run';
		return {
			...plain,
			...Object.fromEntries(texts),
			kind,
			questions,
			order: numberAt('order'),
			minutes: numberAt('minutes') ?? (kind === 'lesson' ? estimate : undefined),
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
