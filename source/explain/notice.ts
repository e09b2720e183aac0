import type {Notice} from '../base/input-error.js';
import {formatPosition, lineAt} from '../base/position.js';
import {printable} from '../base/printable.js';
import {mayHoldSecret} from '../secrets/error-line.js';
import {maskAssignments} from '../secrets/free-text.js';

const shownColumns = 100;
/** A message may quote a value of any length. */
const longestLine = 1000;

/** A message with its file, line, a caret and the hint. */
export function formatNotice({message, at, hint}: Notice, label = 'error'): string[] {
	const lines = `${label}: ${maskAssignments(message)}`.split('\n');
	if (at) {
		const gutter = ' '.repeat(String(at.line).length);
		const source = lineAt(at);
		lines.push(`${gutter}--> ${at.file.name}:${at.line}:${at.column}`);
		if (source.trim() && !mayHoldSecret(at)) {
			const from = Math.max(0, at.column - shownColumns + 20);
			lines.push(
				`${at.line} | ${source.slice(from, from + shownColumns)}`,
				`${gutter} | ${' '.repeat(Math.max(0, at.column - 1 - from))}^`,
			);
		}
	}

	return [...lines, ...(hint ? `hint: ${maskAssignments(hint)}`.split('\n') : [])].map(line =>
		printable(line.length > longestLine ? `${line.slice(0, longestLine)}…` : line),
	);
}

/** The same for the screen, which has no room for the line itself. */
export const noticeInBrief = ({at, message, hint}: Notice): string =>
	maskAssignments([at && `${formatPosition(at)}:`, message, hint].filter(Boolean).join(' '));
