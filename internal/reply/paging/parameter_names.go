package paging

var (
	tokenNames = []string{
		"cursor", "marker", "continue", "continuation", "bookmark", "next", "nextpage", "scrollid", "cursormark",
		"pageinfo", "pagekey", "nextkey", "startkey", "exclusivestartkey", "lastevaluatedkey", "lastkey", "searchafter",
		"paginationkey", "paginationid", "pagingstate", "pagestate", "continuationkey", "pageid", "iterator", "token",
		"position", "resumekey", "resumefrom", "startcursor",
	}
	// tokenQualifiers come before "token" in the name of one that pages.
	tokenQualifiers = []string{
		"page", "next", "paging", "pagination", "continuation", "continue", "skip", "cursor", "scroll", "start",
		"starting", "offset", "batch", "after", "resume", "resumption",
	}
	lastIDNames = []string{
		"startingafter", "startafter", "after", "afterid", "startingafterid", "lastid", "sinceid", "fromid", "idafter",
		"lastseenid", "startafterid",
	}
	// vagueIDNames take an id in some APIs, and a token or a time in others.
	vagueIDNames = []string{"after", "marker", "since"}
	backNames    = []string{"endingbefore", "endbefore", "before", "beforeid", "maxid"}
	pageNames    = []string{
		"page", "pagenumber", "pagenum", "pageno", "pagenr", "pageindex", "pageidx", "currentpage", "startpage",
	}
	offsetNames = []string{
		"offset", "skip", "startoffset", "skipcount", "skiprecords", "skipresults", "resultoffset", "recordoffset",
		"rowoffset", "itemoffset",
	}
	// startNames are offsets that may count from 1.
	startNames = []string{
		"startindex", "startat", "startposition", "startrow", "startrecord", "firstresult", "firstrow", "fromindex",
	}
	// vaguePageNames are a page's number only beside a size.
	vaguePageNames = []string{"current", "p", "pg"}
	// vagueNames are as often a time or an id as an offset.
	vagueNames = []string{"start", "from", "first", "position"}
	sizeNames  = []string{
		"limit", "pagesize", "perpage", "pagelen", "pagelength", "pagelimit", "maxresults", "maxitems", "maxrecords",
		"maxpagesize", "itemsperpage", "resultsperpage", "recordsperpage", "countperpage", "hitsperpage",
		"maxresultcount",
	}
	// vagueSizeNames are a page's size only beside a position.
	vagueSizeNames = []string{
		"size", "count", "top", "take", "rows", "max", "maxcount", "num", "number", "length", "per",
	}
	// groupEndings end the names of objects and prefixes that hold paging arguments.
	groupEndings = []string{
		"body", "page", "paging", "pagination", "paginate", "pageable", "pager", "pageinfo", "options", "params",
		"parameters", "request", "query", "filter", "criteria", "search", "cursor", "meta", "variables", "input",
		"sysparm",
	}
)
