import {Text} from 'ink';
import type {Session} from '../session/session.js';
import type {Display} from './display.js';
import {spokenLines} from './spoken-lines.js';

export function SpokenScreen({
	session,
	display,
}: {
	readonly session: Session;
	readonly display: Display;
}) {
	return <Text>{spokenLines(session, display).join('\n')}</Text>;
}
