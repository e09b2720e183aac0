import {useInput, useIsScreenReaderEnabled} from 'ink';
import {useCallback, useSyncExternalStore} from 'react';
import {Screen} from './screen.js';
import {SpokenScreen} from './spoken-screen.js';
import type {Store} from './store.js';
import {keysIn} from './key-names.js';

/** The live screen: draws the store's session, and sends it keys. */
export function App({store}: {readonly store: Store}) {
	const {session, display} = useSyncExternalStore(store.subscribe, store.snapshot);
	useInput(
		useCallback(
			(input, key) => {
				for (const name of keysIn(input, key)) {
					store.press(name);
				}
			},
			[store],
		),
	);
	const Shown = useIsScreenReaderEnabled() ? SpokenScreen : Screen;
	return <Shown session={session} display={display} />;
}
