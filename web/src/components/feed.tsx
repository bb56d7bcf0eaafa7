import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { SCROLLS } from './values.tsx';

/** Within this many pixels of the end counts as being at it. */
const NEAR = 24;

interface FeedProps<Item> {
  label: string;
  items: Item[];
  /** A guess, in pixels, for items that have not been drawn yet. */
  itemHeight: number;
  children(item: Item): ReactNode;
}

/** A list that grows at its end, and follows it until the reader scrolls up. Only the items in view are drawn. */
export function Feed<Item>({ label, items, itemHeight, children }: FeedProps<Item>): ReactNode {
  const view = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [isFollowing, setFollowing] = useState(true);
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => view.current,
    estimateSize: () => itemHeight,
    overscan: 8,
    paddingStart: 8,
    paddingEnd: 12,
  });
  const height = list.getTotalSize();

  useLayoutEffect(() => {
    // While it follows, nothing else may move the list: that would look like the reader scrolling up.
    list.shouldAdjustScrollPositionOnItemSizeChange = isFollowing ? () => false : undefined;
    if (!isFollowing || !view.current) return;
    view.current.scrollTop = height;
    lastTop.current = view.current.scrollTop;
  }, [isFollowing, height, list]);

  /** The browser would glide there, and stop short as the items on the way get their true heights. */
  function jumpOnKey(event: KeyboardEvent): void {
    if (event.target !== view.current || !['Home', 'End'].includes(event.key)) return;
    event.preventDefault();
    setFollowing(event.key === 'End');
    if (event.key === 'Home') list.scrollToOffset(0);
  }

  function onScroll({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void {
    if (scrollHeight - scrollTop - clientHeight < NEAR) setFollowing(true);
    else if (scrollTop < lastTop.current) setFollowing(false);
    lastTop.current = scrollTop;
  }

  return (
    <div className="feed">
      <section
        ref={view}
        aria-label={label}
        {...SCROLLS}
        onKeyDown={jumpOnKey}
        // What someone unfolds to read must not scroll away.
        onClick={({ target }) =>
          (target as Element).closest('details:not([open]) > summary') && setFollowing(false)
        }
        onScroll={({ currentTarget }) => onScroll(currentTarget)}
      >
        <div style={{ height }}>
          {list.getVirtualItems().map(({ index, key, start }) => (
            <div key={key} ref={list.measureElement} data-index={index} style={{ translate: `0 ${start}px` }}>
              {children(items[index] as Item)}
            </div>
          ))}
        </div>
      </section>
      {!isFollowing && (
        <button type="button" onClick={() => setFollowing(true)}>
          Jump to latest
        </button>
      )}
    </div>
  );
}
