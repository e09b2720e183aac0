import type {PlaybookEditor} from './editing/editor.js';

/**
 * From the smallest change to the largest, which is the order that `fix` tries them in. One that
 * is `costly` is short, but makes the run many times as long.
 */
export const mendSizes = ['keyword', 'task', 'block', 'costly'] as const;

/** What `check` says to do about a finding, and what that costs. */
export type Remedy = {readonly fix: string; readonly catch: string};

/** A remedy that `fix` can write. Each has a file in this folder, with its words and its edit. */
export type Mend = Remedy & {
	/** Tells it from the other mends of one finding. */
	readonly name: string;
	readonly size: (typeof mendSizes)[number];
	/**
	 * Makes the change, and says in a sentence what it did. Throws CannotMend where it does not fit.
	 * A change that only makes room for the mend is `preparing`: the mend is then made anew on the
	 * changed playbook.
	 */
	edit(editor: PlaybookEditor): {readonly did: string; readonly isPreparing?: true};
};

/** Advice in the words of its first mend, with the others that `fix` may try. */
export const offering = (first: Mend, ...others: ReadonlyArray<Mend | undefined>) => ({
	fix: first.fix,
	catch: first.catch,
	mends: [first, ...others].filter(mend => mend !== undefined),
});
