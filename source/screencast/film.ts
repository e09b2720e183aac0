import type {Theme} from '../ui/theme.js';

/** What is known of a screencast before its first frame. */
export type Film = {
	readonly title: string;
	readonly columns: number;
	readonly rows: number;
	readonly theme: Theme['name'];
	readonly scale: number;
	readonly milliseconds: number;
	readonly loops: boolean;
	readonly isStill: boolean;
};

/** The screen from `start` to `end`, in milliseconds, as rows of text with colour codes. */
export type Frame = {
	readonly lines: readonly string[];
	readonly start: number;
	readonly end: number;
	readonly markers: readonly string[];
};

export type WriteChunk = (chunk: string | Uint8Array) => void;

/**
 * Takes frames in order and writes as it goes. It keeps no more than the last one, so length costs
 * no memory.
 */
export type Encoder = {add(frame: Frame): void; end(): void};
