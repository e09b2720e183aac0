// What the window and the worker say to each other. The worker holds the session, so that no sweep
// and no regular expression can hold up the tab.
import type {Input} from '../session/input.js';
import type {Theme} from '../ui/theme.js';
import type {PageContents} from './contents.js';

export type Look = {
	readonly columns: number;
	readonly rows: number;
	readonly theme: Theme['name'];
	readonly hasMotion: boolean;
	readonly isPresenting: boolean;
};

export type ToWorker =
	| {
			readonly kind: 'start';
			readonly contents: PageContents;
			readonly look: Look;
			readonly address: string;
			readonly progress?: string;
	  }
	| {readonly kind: 'input'; readonly input: Input}
	| {readonly kind: 'look'; readonly look: Look}
	| {readonly kind: 'address'; readonly address: string}
	| {readonly kind: 'edit'; readonly files: Readonly<Record<string, string>>}
	| {readonly kind: 'ping'};

/** Cells of one row that look alike. The colours are CSS's. */
export type Stretch = {
	readonly text: string;
	readonly width: number;
	readonly colour?: string;
	readonly background?: string;
	readonly isBold?: boolean;
	readonly isUnderlined?: boolean;
	readonly isClickable?: boolean;
};

export type Picture = {
	readonly rows: ReadonlyArray<readonly Stretch[]>;
	readonly paper: {readonly background: string; readonly text: string};
	/** The same in sentences, for a screen reader. */
	readonly spoken: readonly string[];
	readonly address: string;
};

export type FromWorker =
	| {readonly kind: 'picture'; readonly picture: Picture}
	/** The files that can be edited now, by name. With none, the editor closes. */
	| {
			readonly kind: 'files';
			readonly files: Readonly<Record<string, string>>;
			readonly opensEditor: boolean;
	  }
	| {readonly kind: 'progress'; readonly text: string}
	| {readonly kind: 'pong'};
