import * as z from 'zod';
import type {Machine} from '../../base/machine.js';
import {path} from '../../base/platform.js';
import type {SourceFile} from '../../base/position.js';
import {nameOf} from '../document.js';

/** Where a learner's progress is kept: a file for the terminal, and whatever a page has. */
export type ProgressStorage = {
	/** What was last written, if anything was. */
	read(): string | undefined;
	write(text: string): void;
};

const whole = z.int().min(0);
const resultSchema = z.looseObject({done: z.boolean(), right: whole, answered: whole});
const storedSchema = z.looseObject({
	version: z.literal(1),
	lessons: z.record(z.string(), resultSchema),
});

/** How a lesson went: whether it was finished, and how many first guesses were right. */
export type LessonResult = {
	readonly done: boolean;
	readonly right: number;
	readonly answered: number;
};

export type CourseProgress = ReadonlyMap<string, LessonResult>;

/** A bundled lesson goes by its name, so that progress outlasts an upgrade. Others go by path. */
export const progressKey = (file: SourceFile, {lessonsFolder}: Machine): string =>
	path.dirname(file.path) === path.resolve(lessonsFolder) ? nameOf(file.path) : file.path;

/** Gives nothing for text that is damaged, or that a later release wrote. */
function parse(text = ''): z.infer<typeof storedSchema> | undefined {
	try {
		return text.trim() === ''
			? {version: 1, lessons: {}}
			: storedSchema.parse(JSON.parse(text.trim()));
	} catch {
		return undefined;
	}
}

export const readProgress = (storage: ProgressStorage): CourseProgress =>
	new Map(Object.entries(parse(storage.read())?.lessons ?? {}));

/** A lesson that was once done stays done, and its best score stands. */
export function withResult(
	progress: CourseProgress,
	key: string,
	result: LessonResult,
): CourseProgress {
	const earlier = progress.get(key);
	const best = earlier && earlier.right >= result.right && earlier.answered > 0 ? earlier : result;
	return new Map(progress).set(key, {...best, done: result.done || earlier?.done === true});
}

/**
 * Adds a result to what is stored, which another screen may have changed meanwhile. Says whether it
 * could: what it cannot read, it leaves as it is.
 */
export function saveResult(storage: ProgressStorage, key: string, result: LessonResult): boolean {
	const stored = parse(storage.read());
	if (stored) {
		const lessons = Object.fromEntries(
			withResult(new Map(Object.entries(stored.lessons)), key, result),
		);
		storage.write(`${JSON.stringify({...stored, lessons}, undefined, 2)}\n`);
	}

	return stored !== undefined;
}
