/** All that a page knows of the world: some files, and the scenarios among them to offer. */
export type PageContents = {
	readonly title: string;
	/** By absolute path, under `pageRoot`. */
	readonly files: Readonly<Record<string, string>>;
	/** With more than one, the page opens on the picker. */
	readonly scenarios: readonly string[];
	readonly homeFolder: string;
};

/** Stands for the folder that the files came from, which is no business of a reader's. */
export const pageRoot = '/project';

/** The scenario that opens with its editor, for a playbook of the reader's own. */
export const playgroundName = 'playground';
